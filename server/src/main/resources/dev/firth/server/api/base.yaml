openapi: 3.1.0
info:
  title: Firth's management API
  description: >-
    Times are ISO 8601 in UTC. Every field of a reply is always there, and null where it is unknown. Unknown keys,
    parameters and filter values are refused. What the caller holds no privilege on answers 404.
  license: {name: Apache-2.0, identifier: Apache-2.0}
security:
  - token: []
paths:
  /api/openapi.json:
    get:
      operationId: getOpenApi
      tags: [Session]
      summary: This document
      security: []
      responses:
        '200':
          description: The document
          content: {application/json: {schema: {type: object}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: "The server's token, a user's, or a session's"}
  parameters:
    limit:
      {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
    page_token:
      {name: page_token, in: query, description: The next_page_token of the page before, schema: {type: string}}
    id: {name: id, in: path, required: true, schema: {type: string}}
    name: {name: name, in: path, required: true, schema: {type: string}}
  responses:
    Failure:
      description: A refusal or a failure
      content:
        application/json:
          schema:
            type: object
            required: all
            properties:
              error: {$ref: '#/components/schemas/Error'}
  schemas:
    Error:
      type: object
      required: [code, message, hint]
      properties:
        code: {type: string}
        message: {type: string}
        hint: {type: string, description: The way out}
        line: {type: integer, description: Only for a place in a script}
        column: {type: integer}
    OptionalError:
      anyOf: [{$ref: '#/components/schemas/Error'}, {type: 'null'}]
    OptionalTime: {type: [string, 'null'], format: date-time}
    Page:
      type: object
      required: all
      properties:
        next_page_token: {type: [string, 'null']}
        total: {type: integer, description: How many items pass the filters}

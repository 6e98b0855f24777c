paths:
  /api/session:
    post:
      operationId: signIn
      tags: [Session]
      summary: Trade a password or a token for a session's token
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: all
              additionalProperties: false
              properties:
                user: {type: string, description: "admin, with the server's token"}
                secret: {type: string, format: password}
      responses:
        '200':
          description: The session
          content:
            application/json:
              schema:
                type: object
                required: all
                properties:
                  access_token: {type: string}
                  expires_in_seconds: {type: integer}
    get:
      operationId: getSession
      tags: [Session]
      summary: Who is calling
      responses:
        '200':
          description: The caller and the server
          content:
            application/json:
              schema:
                type: object
                required: all
                properties:
                  user: {type: string}
                  administrator: {type: boolean}
                  roles: {type: array, items: {type: string}}
                  version: {type: string}
                  catalog_uri: {type: string}
    delete:
      operationId: signOut
      tags: [Session]
      summary: End the session on every server. Any other kind of token stays valid
      responses:
        '204': {description: Done}
  /api/statements:
    post:
      operationId: runStatements
      tags: [Statements]
      summary: Run a script. A failure has the results of the statements before it beside the error
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sql]
              additionalProperties: false
              properties:
                sql: {type: string}
                database: {type: string}
                schema: {type: [array, string], items: {type: string}}
      responses:
        '200':
          description: A result for each statement, and the place where the script ended
          content:
            application/json:
              schema:
                type: object
                required: all
                properties:
                  results:
                    type: array
                    items:
                      type: object
                      required: all
                      properties:
                        columns:
                          type: array
                          items:
                            type: object
                            required: all
                            properties: {name: {type: string}, type: {type: string}}
                        rows: {type: array, items: {type: array, items: {}}}
                  warnings: {type: array, items: {type: string}}
                  database: {type: string}
                  schema: {type: array, items: {type: string}}

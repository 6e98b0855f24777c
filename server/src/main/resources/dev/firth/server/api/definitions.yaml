paths:
  /api/volumes:
    get:
      operationId: listVolumes
      tags: [Definitions]
      summary: The volumes that the caller sees, by name
      parameters: &paging
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/page_token'
      responses: &page
        '200':
          description: A page
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Page'
                  - type: object
                    required: all
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Definition'}}
    post:
      operationId: createVolume
      tags: [Definitions]
      summary: As CREATE EXTERNAL VOLUME
      requestBody: &new
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewDefinition'}}}
      responses: &made
        '201':
          description: What was stored
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Definition'
                  - $ref: '#/components/schemas/Warnings'
  /api/volumes/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      operationId: getVolume
      tags: [Definitions]
      summary: One volume
      responses: &one
        '200':
          description: The definition
          content: {application/json: {schema: {$ref: '#/components/schemas/Definition'}}}
    delete:
      operationId: dropVolume
      tags: [Definitions]
      summary: As DROP EXTERNAL VOLUME
      responses:
        '204': {description: Done}
  /api/integrations:
    get:
      operationId: listIntegrations
      tags: [Definitions]
      summary: The integrations that the caller sees, by name
      parameters: *paging
      responses: *page
    post:
      operationId: createIntegration
      tags: [Definitions]
      summary: As CREATE CATALOG INTEGRATION
      requestBody: *new
      responses: *made
  /api/integrations/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      operationId: getIntegration
      tags: [Definitions]
      summary: One integration
      responses: *one
    delete:
      operationId: dropIntegration
      tags: [Definitions]
      summary: As DROP CATALOG INTEGRATION
      responses:
        '204': {description: Done}
  /api/connections:
    get:
      operationId: listConnections
      tags: [Definitions]
      summary: The connections that the caller sees, by name
      parameters: *paging
      responses: *page
    post:
      operationId: createConnection
      tags: [Definitions]
      summary: As CREATE CONNECTION
      requestBody: *new
      responses: *made
  /api/connections/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      operationId: getConnection
      tags: [Definitions]
      summary: One connection
      responses: *one
    delete:
      operationId: dropConnection
      tags: [Definitions]
      summary: As DROP CONNECTION
      responses:
        '204': {description: Done}
  /api/databases:
    get:
      operationId: listDatabases
      tags: [Definitions]
      summary: The databases that the caller sees, by name
      parameters: *paging
      responses: *page
    post:
      operationId: createDatabase
      tags: [Definitions]
      summary: As CREATE DATABASE
      requestBody: *new
      responses: *made
  /api/databases/{name}:
    parameters: [$ref: '#/components/parameters/name']
    get:
      operationId: getDatabase
      tags: [Definitions]
      summary: One database
      responses: *one
    delete:
      operationId: dropDatabase
      tags: [Definitions]
      summary: As DROP DATABASE
      responses:
        '204': {description: Done}
  /api/checks:
    post:
      operationId: check
      tags: [Definitions]
      summary: Try a definition against what it names, for at most 30 seconds. Nothing is stored
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [kind]
              additionalProperties: false
              properties:
                kind: {type: string, enum: [volume, integration, connection, database, table, mapping, pipeline]}
                definition: {type: object, description: The body of the POST that would save it}
                name: {type: string, description: "In place of a definition, a saved one. A table's is its sql_name"}
      responses:
        '200':
          description: What was found, whether or not it passed
          content:
            application/json:
              schema:
                type: object
                required: all
                properties:
                  status: {type: string, enum: [passed, failed, warning]}
                  checks:
                    type: array
                    items:
                      type: object
                      required: all
                      properties:
                        name: {type: string}
                        status: {type: string, enum: [passed, failed, warning, skipped]}
                        detail: {type: [string, 'null']}
                        hint: {type: [string, 'null']}
components:
  schemas:
    Options:
      type: object
      description: >-
        The options of the statement, in lower case. A group is an object, and a list an array. A secret is a text,
        {"env": NAME} or {"file": PATH}.
    NewDefinition:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string}
        comment: {type: [string, 'null']}
        options: {$ref: '#/components/schemas/Options'}
    Definition:
      type: object
      required: all
      properties:
        name: {type: string}
        comment: {type: [string, 'null']}
        options: {type: object, description: 'What DESCRIBE tells, with secrets masked'}
    Warnings:
      type: object
      required: all
      properties:
        warnings: {type: array, items: {type: string}}

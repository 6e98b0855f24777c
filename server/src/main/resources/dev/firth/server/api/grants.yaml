paths:
  /api/users:
    get:
      operationId: listUsers
      tags: [Grants]
      summary: The users, for an administrator
      parameters: &paging
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/page_token'
      responses: &principals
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
                      items: {type: array, items: {$ref: '#/components/schemas/Principal'}}
  /api/roles:
    get:
      operationId: listRoles
      tags: [Grants]
      summary: The roles, for an administrator
      parameters: *paging
      responses: *principals
  /api/grants:
    get:
      operationId: listGrants
      tags: [Grants]
      summary: As SHOW GRANTS; with neither on nor to, the caller's own
      parameters:
        - {name: 'on', in: query, schema: {$ref: '#/components/schemas/ObjectType'}}
        - {name: to, in: query, schema: {type: string, enum: [role, user]}}
        - {name: id, in: query, schema: {type: string}}
        - {name: name, in: query, schema: {type: string}}
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/page_token'
      responses:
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
                      items: {type: array, items: {$ref: '#/components/schemas/Grant'}}
    post:
      operationId: grant
      tags: [Grants]
      summary: As GRANT
      requestBody: &grant
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}
      responses: &done
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Warnings'}}}
  /api/revocations:
    post:
      operationId: revoke
      tags: [Grants]
      summary: As REVOKE
      requestBody: *grant
      responses: *done
components:
  schemas:
    ObjectType:
      type: string
      enum: [database, schema, table, view, volume, integration, connection, user, role, mapping, pipeline]
    Principal:
      type: object
      required: all
      properties:
        name: {type: string}
        roles: {type: array, items: {type: string}, description: Those that were granted to it directly}
        disabled: {type: boolean}
    Grant:
      type: object
      required: [privilege, 'on', to]
      additionalProperties: false
      properties:
        privilege: {type: string, description: 'Such as select or create_table. Holding a role is usage on it'}
        'on':
          type: object
          required: [type]
          properties:
            type: {$ref: '#/components/schemas/ObjectType'}
            id: {type: string, description: It counts where the name is given too}
            name: {type: string, description: 'Exact. Of a schema, a table or a view, the full name as SQL spells it'}
        future:
          description: The grant is for each such object that is made in the database or the schema
          type: [string, 'null']
          enum: [table, view, schema, null]
        to:
          type: object
          required: all
          properties:
            type: {type: string, enum: [role, user]}
            name: {type: string}

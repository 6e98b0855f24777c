paths:
  /api/tables:
    get:
      operationId: listTables
      tags: [Tables]
      summary: The tables that the caller sees; failures first, then those that lag, then the rest, each by name
      parameters:
        - {name: q, in: query, description: 'A part of the full name, in any case', schema: {type: string}}
        - {name: database, in: query, explode: false, schema: {type: array, items: {type: string}}}
        - {name: health, in: query, explode: false, schema: {type: array, items: {$ref: '#/components/schemas/Health'}}}
        - {name: kind, in: query, explode: false, schema: {type: array, items: {$ref: '#/components/schemas/TableKind'}}}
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
                      items: {type: array, items: {$ref: '#/components/schemas/Table'}}
                      counts:
                        description: Of the tables that pass the filters other than health
                        type: object
                        required: all
                        properties:
                          failing: {type: integer}
                          lagging: {type: integer}
                          starting: {type: integer}
                          fresh: {type: integer}
                          manual: {type: integer}
    post:
      operationId: createTable
      tags: [Tables]
      summary: Add a mirror or a link, as CREATE ICEBERG TABLE does
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewTable'}}}
      responses:
        '201': &table
          description: The table
          content: {application/json: {schema: {$ref: '#/components/schemas/Table'}}}
  /api/tables/{id}:
    parameters: &id [$ref: '#/components/parameters/id']
    get:
      operationId: getTable
      tags: [Tables]
      summary: The table as it was last published, with its lag as of now
      responses:
        '200':
          description: The table
          content: {application/json: {schema: {$ref: '#/components/schemas/TableDetail'}}}
    delete:
      operationId: dropTable
      tags: [Tables]
      summary: Drop it as DROP TABLE does, without PURGE
      responses:
        '204': {description: Done}
  /api/tables/{id}/history:
    parameters: *id
    get:
      operationId: listTableHistory
      tags: [Tables]
      summary: Delta commits beside their snapshots, the newest first
      parameters:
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
                      items: {type: array, items: {$ref: '#/components/schemas/TableVersion'}}
  /api/tables/{id}/lag:
    parameters: *id
    get:
      operationId: getTableLag
      tags: [Tables]
      summary: The lag at each refresh that is kept, the oldest first, and last the present
      responses:
        '200':
          description: The points
          content:
            application/json:
              schema:
                type: object
                required: all
                properties:
                  points:
                    type: array
                    items:
                      type: object
                      required: all
                      properties:
                        time: {type: string, format: date-time}
                        lag_seconds: {type: [number, 'null']}
                        failed: {type: boolean}
  /api/tables/{id}/refresh:
    parameters: *id
    post:
      operationId: refreshTable
      tags: [Tables]
      summary: Refresh it now, as ALTER ICEBERG TABLE ... REFRESH does
      responses:
        '200': *table
components:
  schemas:
    Health: {type: string, enum: [failing, lagging, starting, fresh, manual]}
    TableKind: {type: string, enum: [mirror, link, native, tree, folder]}
    NewTable:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        database: {type: string, default: firth}
        namespace:
          description: It is made if it is missing. By default it is default in the database firth, and else public
          type: array
          items: {type: string}
        name: {type: string}
        comment: {type: [string, 'null']}
        options: {$ref: '#/components/schemas/Options'}
        table_format:
          description: In place of options.catalog, finds or makes an integration with files of this format
          type: string
          enum: [delta, iceberg]
    Table:
      type: object
      required: all
      properties:
        id: {type: string, description: It stays the same through renames}
        database: {type: string}
        namespace: {type: array, items: {type: string}}
        name: {type: string}
        sql_name: {type: [string, 'null'], description: 'The full name as a statement spells it. Null for a folder'}
        kind: {$ref: '#/components/schemas/TableKind'}
        health: {$ref: '#/components/schemas/Health'}
        state:
          description: What moves it on
          type: string
          enum: [polled, on_load, by_statement, linked, native]
        location: {type: string}
        delta_version: {type: [integer, 'null'], description: The newest that is mirrored}
        lag_seconds: {type: [number, 'null'], description: How long the oldest commit that is not mirrored has waited}
        checked_at: {$ref: '#/components/schemas/OptionalTime'}
        refreshed_at: {$ref: '#/components/schemas/OptionalTime'}
        error: {$ref: '#/components/schemas/OptionalError'}
        warnings: {type: array, items: {type: string}}
        last_run:
          description: Of the mappings over it that the caller sees; a problem before a pass, and else the newest
          anyOf: [{$ref: '#/components/schemas/RunSummary'}, {type: 'null'}]
    TableDetail:
      allOf:
        - $ref: '#/components/schemas/Table'
        - type: object
          required: all
          properties:
            format_version: {type: [integer, 'null']}
            metadata_location: {type: [string, 'null']}
            columns:
              type: array
              items:
                type: object
                required: all
                properties:
                  id: {type: integer}
                  name: {type: string}
                  type: {type: string}
                  required: {type: boolean}
                  doc: {type: [string, 'null']}
            partitioning: {type: array, items: {type: string}}
            properties: {type: object, additionalProperties: {type: string}}
            rows: {type: [integer, 'null']}
            data_files: {type: [integer, 'null']}
            bytes: {type: [integer, 'null']}
            may_select: {type: boolean, description: 'Without it, all that the metadata tells is null or empty'}
            may_refresh: {type: boolean}
            may_drop: {type: boolean}
            snippets:
              type: array
              items:
                type: object
                required: all
                properties:
                  engine: {type: string}
                  language: {type: string}
                  text: {type: string}
    TableVersion:
      type: object
      required: all
      properties:
        delta_version: {type: [integer, 'null']}
        committed_at: {$ref: '#/components/schemas/OptionalTime'}
        operation: {type: [string, 'null']}
        snapshot_id: {type: [string, 'null']}
        published_at: {$ref: '#/components/schemas/OptionalTime'}
        snapshot_operation: {type: [string, 'null']}
        added_rows: {type: [integer, 'null']}
        removed_rows: {type: [integer, 'null']}
        total_rows: {type: [integer, 'null']}
        lag_seconds: {type: [number, 'null']}
        pending: {type: boolean, description: The commit is not mirrored yet}

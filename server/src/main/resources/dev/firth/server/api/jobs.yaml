paths:
  /api/mappings:
    get:
      operationId: listMappings
      tags: [Jobs]
      summary: The mappings that the caller sees, by name
      parameters:
        - {name: q, in: query, description: "Part of the name, in any case", schema: {type: string}}
        - $ref: '#/components/parameters/display_status'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/page_token'
      responses:
        '200':
          description: A page. The filter by status is on each one's last run
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Page'
                  - type: object
                    required: all
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Mapping'}}
    post:
      operationId: createMapping
      tags: [Jobs]
      summary: Save a mapping
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/MappingDefinition'}}}
      responses:
        '201':
          description: The mapping
          content: {application/json: {schema: {$ref: '#/components/schemas/Mapping'}}}
  /api/mappings/{name}:
    parameters:
      - $ref: '#/components/parameters/name'
    get:
      operationId: getMapping
      tags: [Jobs]
      summary: One mapping
      responses:
        '200':
          description: The mapping
          content: {application/json: {schema: {$ref: '#/components/schemas/Mapping'}}}
    put:
      operationId: replaceMapping
      tags: [Jobs]
      summary: Replace a mapping's definition. Its history and grants stay, and so does a secret that is sent as it was shown
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/MappingDefinition'}}}
      responses:
        '200':
          description: The mapping
          content: {application/json: {schema: {$ref: '#/components/schemas/Mapping'}}}
    delete:
      operationId: dropMapping
      tags: [Jobs]
      summary: Drop a mapping that is not running, with its history
      responses:
        '204': {description: Done}
  /api/mappings/{name}/runs:
    parameters:
      - $ref: '#/components/parameters/name'
    post:
      operationId: runMapping
      tags: [Jobs]
      summary: Queue a run
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                parameters: {type: object, maxProperties: 0}
      responses:
        '202': {$ref: '#/components/responses/Run'}
  /api/pipelines:
    get:
      operationId: listPipelines
      tags: [Jobs]
      summary: The pipelines that the caller sees, by name
      parameters:
        - {name: q, in: query, description: "Part of the name, in any case", schema: {type: string}}
        - $ref: '#/components/parameters/display_status'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/page_token'
      responses:
        '200':
          description: A page. The filter by status is on each one's last run
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Page'
                  - type: object
                    required: all
                    properties:
                      items: {type: array, items: {$ref: '#/components/schemas/Pipeline'}}
    post:
      operationId: createPipeline
      tags: [Jobs]
      summary: Save a pipeline
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/PipelineDefinition'}}}
      responses:
        '201':
          description: The pipeline
          content: {application/json: {schema: {$ref: '#/components/schemas/Pipeline'}}}
  /api/pipelines/{name}:
    parameters:
      - $ref: '#/components/parameters/name'
    get:
      operationId: getPipeline
      tags: [Jobs]
      summary: One pipeline
      responses:
        '200':
          description: The pipeline
          content: {application/json: {schema: {$ref: '#/components/schemas/Pipeline'}}}
    put:
      operationId: replacePipeline
      tags: [Jobs]
      summary: Replace a pipeline's definition. Its history and grants stay, and so does a secret that is sent as it was shown
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/PipelineDefinition'}}}
      responses:
        '200':
          description: The pipeline
          content: {application/json: {schema: {$ref: '#/components/schemas/Pipeline'}}}
    delete:
      operationId: dropPipeline
      tags: [Jobs]
      summary: Drop a pipeline that is not running, with its history
      responses:
        '204': {description: Done}
  /api/pipelines/{name}/runs:
    parameters:
      - $ref: '#/components/parameters/name'
    post:
      operationId: runPipeline
      tags: [Jobs]
      summary: Queue a run
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                parameters: {type: object, description: Only from an administrator. They come before the saved ones}
      responses:
        '202': {$ref: '#/components/responses/Run'}
  /api/runs:
    get:
      operationId: listRuns
      tags: [Runs]
      summary: The runs that the caller sees, the newest first. A filter takes several values with commas between them
      parameters:
        - {name: job, in: query, description: A job's name, schema: {type: string}}
        - {name: kind, in: query, description: mapping or pipeline, schema: {type: string}}
        - {name: status, in: query, description: Values of a run's status, schema: {type: string}}
        - $ref: '#/components/parameters/display_status'
        - {name: trigger, in: query, description: Values of a run's trigger, schema: {type: string}}
        - {name: table, in: query, description: The id of a table that a mapping read, schema: {type: string}}
        - {name: since, in: query, description: Queued then or later, schema: {type: string, format: date-time}}
        - {name: until, in: query, description: Queued before then, schema: {type: string, format: date-time}}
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
                      items: {type: array, items: {$ref: '#/components/schemas/RunSummary'}}
  /api/runs/{id}:
    parameters:
      - $ref: '#/components/parameters/id'
    get:
      operationId: getRun
      tags: [Runs]
      summary: One run, with its progress and its result
      responses:
        '200': {$ref: '#/components/responses/Run'}
  /api/runs/{id}/cancel:
    parameters:
      - $ref: '#/components/parameters/id'
    post:
      operationId: cancelRun
      tags: [Runs]
      summary: End a run that waits, or have its server stop it. One that has ended stays as it is
      responses:
        '202': {$ref: '#/components/responses/Run'}
  /api/runs/{id}/retry:
    parameters:
      - $ref: '#/components/parameters/id'
    post:
      operationId: retryRun
      tags: [Runs]
      summary: Queue a new run with the parameters of one that has ended
      responses:
        '202': {$ref: '#/components/responses/Run'}
components:
  parameters:
    display_status:
      {name: display_status, in: query, description: Values of DisplayStatus with commas between them, schema: {type: string}}
  responses:
    Run:
      description: The run
      content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}}
  schemas:
    JobSettings:
      type: object
      properties:
        name: {type: string, description: "Needed for a new job. In a PUT, another name renames it"}
        comment: {type: [string, 'null']}
        enabled: {type: boolean, default: true, description: Whether its schedule and on_commit start it}
        owner: {type: string, description: The user whose rights it has. Only an administrator chooses one}
        schedule: {type: [string, 'null'], description: "Cron's five fields, or an interval such as 15m"}
        time_zone: {type: string, default: UTC}
        on_commit: {type: array, maxItems: 100, items: {type: string, description: DATABASE.SCHEMA.TABLE}}
        retries: {type: integer, minimum: 0, maximum: 100, default: 0}
        retry_interval_seconds: {type: integer, minimum: 0, maximum: 86400, default: 30}
        timeout_seconds: {type: [integer, 'null'], minimum: 1, description: Null for the server's}
        webhook:
          type: [string, object, 'null']
          description: 'A URL, {"env": NAME} or {"file": PATH}, from an administrator. Replies mask it'
    MappingDefinition:
      allOf:
        - $ref: '#/components/schemas/JobSettings'
        - type: object
          required: [left, right]
          properties:
            left: {type: [string, 'null'], description: An address. Null in a reply to one who may not read it}
            right: {type: [string, 'null']}
            options: {type: [object, 'null'], description: "The long flags of firth compare, without their dashes"}
            incremental: {type: boolean, default: false}
    PipelineDefinition:
      allOf:
        - $ref: '#/components/schemas/JobSettings'
        - type: object
          required: [definition]
          properties:
            definition: {type: [string, 'null'], description: YAML. Null in a reply to all but administrators}
            parameters: {type: [object, 'null'], description: Replies mask those of the type secret}
    JobState:
      type: object
      required: all
      properties:
        kind: {type: string, enum: [mapping, pipeline]}
        next_run_at: {$ref: '#/components/schemas/OptionalTime'}
        last_run:
          description: The newest run
          anyOf: [{$ref: '#/components/schemas/RunSummary'}, {type: 'null'}]
        last_result:
          description: The run that ended last, of those that were not cancelled
          anyOf: [{$ref: '#/components/schemas/RunSummary'}, {type: 'null'}]
        may_run: {type: boolean}
        may_edit: {type: boolean}
    Mapping:
      allOf: [{$ref: '#/components/schemas/MappingDefinition'}, {$ref: '#/components/schemas/JobState'}]
    Pipeline:
      allOf: [{$ref: '#/components/schemas/PipelineDefinition'}, {$ref: '#/components/schemas/JobState'}]
    DisplayStatus:
      type: string
      enum: [queued, running, pass_clean, no_new_data, succeeded, fail_count, fail_field, fail_schema,
             reduced_fidelity, not_ready, error, timed_out, lost, cancelled]
    RunSummary:
      type: object
      required: all
      properties:
        id: {type: string}
        job: {type: string}
        kind: {type: string, enum: [mapping, pipeline]}
        trigger: {type: string, enum: [manual, schedule, commit, retry]}
        attempt: {type: integer}
        status: {type: string, enum: [queued, running, passed, failed, unproven, error, cancelled]}
        display_status: {$ref: '#/components/schemas/DisplayStatus'}
        passed: {type: boolean, description: "True only for pass_clean, no_new_data and succeeded"}
        queued_at: {type: string, format: date-time}
        started_at: {$ref: '#/components/schemas/OptionalTime'}
        ended_at: {$ref: '#/components/schemas/OptionalTime'}
        summary: {type: [string, 'null'], description: Only for those who may read all that the run read}
    Run:
      allOf:
        - $ref: '#/components/schemas/RunSummary'
        - type: object
          required: all
          properties:
            requested_by: {type: [string, 'null'], description: Null for a run that nobody asked for by hand}
            parameters: {type: [object, 'null'], description: "The run's own, for an administrator"}
            server: {type: [string, 'null']}
            progress:
              type: [object, 'null']
              required: all
              properties:
                phase: {type: [string, 'null']}
                rows: {type: [integer, 'null']}
                total_rows: {type: [integer, 'null']}
                bytes: {type: [integer, 'null']}
                steps:
                  type: array
                  items:
                    type: object
                    required: all
                    properties: {name: {type: string}, status: {type: string}, rows: {type: [integer, 'null']}}
            result: {type: [object, 'null'], description: What firth compare or firth run prints with --json}
            error: {$ref: '#/components/schemas/OptionalError'}
            webhook:
              type: [object, 'null']
              required: all
              properties:
                status: {type: string, enum: [pending, delivered, failed]}
                attempts: {type: integer}
                detail: {type: [string, 'null'], description: Of the last attempt}
            may_cancel: {type: boolean}
            may_retry: {type: boolean}

paths:
  /metrics:
    get:
      operationId: getMetrics
      tags: [Metrics]
      summary: Metrics for Prometheus. Needs the role monitor, or an administrator
      responses:
        '200':
          description: In Prometheus' text format
          content:
            text/plain:
              schema: {type: string}

# A table that another application fills. stagingPoll puts a transaction around each poll, and
# newRows ends the query: WHERE status = ? ORDER BY id LIMIT n FOR UPDATE SKIP LOCKED, or the
# nearest that the database has. See docs/staging.md.
- route:
    id: staging
    description: Reads the new rows of the staging table, and marks them once they are stored.
    precondition: "{{invoices.staging.enabled}}"
    from:
      uri: sql
      parameters:
        query: "SELECT * FROM {{invoices.staging.table}}"
        dataSource: "#stagingConnection"
        pollStrategy: "#stagingPoll"
        exceptionHandler: "#stagingPoll"
        prepareStatementStrategy: "#newRows"
        rowMapperFactory: "#newRows"
        # Keeps camel-sql from asking the driver how many there are.
        parametersCount: 1
        serviceLocationEnabled: false
        # All rows of a poll are one message, and a failure fails the poll.
        useIterator: false
        transacted: true
        greedy: true
        initialDelay: 0
        delay: "{{invoices.staging.poll-interval}}"
      steps:
        # Sends the rows through direct:intake as one slice, and marks them. The marks are
        # committed last, as the poll ends.
        - process:
            ref: commitRows

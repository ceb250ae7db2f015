# With invoices.delivery.database.url set, this sink gets the totals and not the document.
# See docs/database-sink.md.
- route:
    id: deliver-database
    description: Inserts a row for each aggregate and currency, unless it is there already.
    precondition: "{{invoices.delivery.database.enabled}}"
    from:
      uri: direct:deliver-database
      steps:
        # Creates the table if it is missing, and makes the body a list of rows.
        - process:
            ref: totalsRows
        - split:
            expression:
              simple:
                expression: "${body}"
            stopOnException: true
            steps:
              - setHeader:
                  name: CamelJdbcParameters
                  expression:
                    simple:
                      expression: "${body}"
              - setBody:
                  expression:
                    constant:
                      expression: >-
                        INSERT INTO {{invoices.delivery.database.table}}
                        (aggregate_id, currency, company_id, sequence, total, entry_count,
                        completed_at, correlation_key)
                        SELECT :?aggregate_id, :?currency, :?company_id, :?sequence, :?total,
                        :?entry_count, :?completed_at, :?correlation_key
                        FROM (SELECT count(*) AS n FROM {{invoices.delivery.database.table}}
                        WHERE aggregate_id = :?aggregate_id AND currency = :?currency) earlier
                        WHERE earlier.n = 0
              - to:
                  uri: jdbc:deliveryDatabase
                  parameters:
                    useHeadersAsParameters: true
                    resetAutoCommit: false

# Several calls, a choice by type and a lookup in SQL. Copy this file into your routes folder as
# service.camel.yaml, and set:
#   invoices.service.url=https://screening.example.com/check
#   assets.url=https://assets.example.com/register
#   suppliers.url=jdbc:postgresql://erp.example.com/erp
#   suppliers.user=...
#   suppliers.password=...
- beans:
    - name: suppliers
      type: com.zaxxer.hikari.HikariDataSource
      destroyMethod: close
      properties:
        jdbcUrl: "{{suppliers.url}}"
        username: "{{suppliers.user:}}"
        password: "{{suppliers.password:}}"

- route:
    id: service
    description: Screens each entry, then registers an asset or looks up the cost centre.
    from:
      uri: direct:service
      steps:
        # Each answer replaces the body, so the entry is kept for the second call.
        - setVariable:
            name: entry
            expression:
              simple:
                expression: "${body}"
        # Any answer but 2xx ends the route here: 422 rejects the entry, and 503 is tried again.
        - to:
            uri: http://service
        - choice:
            when:
              - expression:
                  simple:
                    expression: "${header.type} == 'asset'"
                steps:
                  - setBody:
                      expression:
                        variable:
                          expression: entry
                  - to:
                      uri: "{{assets.url}}"
                      parameters:
                        httpMethod: POST
            otherwise:
              steps:
                # :#companyId is a bound parameter. A row of several columns becomes the result.
                - to:
                    uri: sql
                    parameters:
                      query: >-
                        SELECT cost_centre AS "costCentre", account FROM supplier WHERE id = :#companyId
                      dataSource: "#suppliers"
                      outputType: SelectOne
                - filter:
                    expression:
                      simple:
                        expression: "${header.CamelSqlRowCount} == 0"
                    steps:
                      - setHeader:
                          name: CamelHttpResponseCode
                          expression:
                            constant:
                              expression: "422"
                      - setBody:
                          expression:
                            simple:
                              expression: "There is no supplier ${header.companyId}"

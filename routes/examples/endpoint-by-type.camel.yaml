# Sends each type of result to its own endpoint. Copy this file into your routes folder as
# deliver-http.camel.yaml, and set:
#   invoices.correlation=companyId,result.type
#   invoices.delivery.http.url=https://ledger.example.com/api
#   disputes.url=https://disputes.example.com/cases
- route:
    id: deliver-http
    description: Posts each aggregate to the endpoint for its type.
    from:
      uri: direct:deliver-http
      steps:
        - choice:
            when:
              # Another system, which gets neither the ledger's headers nor its signature.
              - expression:
                  simple:
                    expression: "${header[result.type]} == 'dispute'"
                steps:
                  - to:
                      uri: "{{disputes.url}}"
                      parameters:
                        httpMethod: POST
              - expression:
                  simple:
                    expression: "${header[result.type]} == 'credit'"
                steps:
                  - process:
                      ref: signRequest
                  - to:
                      uri: http://receiver/credit-notes
            # An aggregate that no branch sends would count as delivered.
            otherwise:
              steps:
                - process:
                    ref: signRequest
                - to:
                    uri: http://receiver/invoices

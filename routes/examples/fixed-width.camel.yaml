# Reads a line format of your own. Copy this file into your routes folder, and set:
#   invoices.profiles.ledger.match=*.fix
#   invoices.profiles.ledger.input.route=direct:fixed-width
#
# Columns: 1 record type (D is an entry), 2-11 company, 12-23 invoice, 24-33 date, 34-45 amount.
- route:
    id: fixed-width
    description: Cuts each line of a fixed-width file into an entry's fields.
    from:
      uri: direct:fixed-width
      steps:
        - split:
            expression:
              tokenize:
                token: "\n"
            streaming: true
            stopOnException: true
            steps:
              - filter:
                  expression:
                    simple:
                      expression: "${body} startsWith 'D'"
                  steps:
                    - setHeaders:
                        headers:
                          - name: companyId
                            expression:
                              simple:
                                expression: "${body.substring(1, 11)}"
                          - name: invoiceId
                            expression:
                              simple:
                                expression: "${body.substring(11, 23)}"
                          - name: invoiceDate
                            expression:
                              simple:
                                expression: "${body.substring(23, 33)}"
                          - name: amount
                            expression:
                              simple:
                                expression: "${body.substring(33, 45)}"
                    - process:
                        ref: collectEntry

# Sends a SOAP 1.1 envelope. Copy this file into the home's routes folder as
# deliver-http.camel.yaml, with soap.xsl beside it.
- route:
    id: deliver-http
    description: Posts each aggregate to a SOAP service, and takes a fault for a failure.
    from:
      uri: direct:deliver-http
      steps:
        - process:
            ref: asXml
        - to:
            uri: "xslt:file:{{invoices.home}}/routes/soap.xsl"
            parameters:
              output: bytes
        - setHeaders:
            headers:
              - name: Content-Type
                expression:
                  constant:
                    expression: text/xml; charset=UTF-8
              - name: SOAPAction
                expression:
                  constant:
                    expression: '"urn:example:ledger/PostInvoices"'
        # A 500 may hold a fault, so it goes on to be read. Other failures end the route here.
        - to:
            uri: http://receiver
            parameters:
              okStatusCodeRange: 200-299,500-500
        # The status that the route ends with decides, whatever status the fault came with.
        - choice:
            when:
              # A one-way operation answers nothing.
              - expression:
                  simple:
                    expression: "${isEmpty()}"
                steps:
                  - stop: {}
              - expression:
                  xpath:
                    expression: "/*/*[local-name()='Body']/*[local-name()='Fault']"
                steps:
                  # The client's fault blocks the delivery after five tries. Others are tried for ever.
                  - setHeader:
                      name: CamelHttpResponseCode
                      expression:
                        xpath:
                          expression: "string(500 - 100 * number(contains(//faultcode, 'Client')))"
                          resultType: java.lang.String
                  - setBody:
                      expression:
                        xpath:
                          expression: "concat('SOAP fault ', //faultcode, ': ', //faultstring)"
                          resultType: java.lang.String
              - expression:
                  xpath:
                    expression: "/*[local-name()!='Envelope']"
                steps:
                  - throwException:
                      exceptionType: java.io.IOException
                      message: The answer is not a SOAP envelope

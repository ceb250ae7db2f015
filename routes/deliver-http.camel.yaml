# Steps that change the body go before signRequest. See docs/delivery.md.
- route:
    id: deliver-http
    description: Posts each aggregate to the web service.
    precondition: "{{invoices.delivery.http.enabled}}"
    from:
      uri: direct:deliver-http
      steps:
        - process:
            ref: addressToReceiver
        - process:
            ref: signRequest
        - to:
            uri: http://receiver
            parameters:
              httpMethod: POST
              throwExceptionOnFailure: false
              responseTimeout: "{{invoices.delivery.http.timeout}}"

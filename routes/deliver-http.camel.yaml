# Steps that change the body go before signRequest. See docs/delivery.md.
- route:
    id: deliver-http
    description: Posts each aggregate to the web service.
    precondition: "{{invoices.delivery.http.enabled}}"
    from:
      uri: direct:deliver-http
      steps:
        - process:
            ref: signRequest
        # http://receiver stands for invoices.delivery.http.url, with its headers and its token.
        - to:
            uri: http://receiver
            parameters:
              httpMethod: POST
              responseTimeout: "{{invoices.delivery.http.timeout}}"

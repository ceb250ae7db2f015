# Sends another JSON shape. Copy this file into the home's routes folder as
# deliver-http.camel.yaml, with other-json.xsl beside it.
- route:
    id: deliver-http
    description: Posts each aggregate to the web service as a voucher.
    from:
      uri: direct:deliver-http
      steps:
        - process:
            ref: asXml
        - to:
            uri: "xslt:file:{{invoices.home}}/routes/other-json.xsl"
            parameters:
              output: bytes
        - process:
            ref: asJson
        - process:
            ref: signRequest
        - to:
            uri: http://receiver

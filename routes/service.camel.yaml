# The call for each new entry, outside any transaction. Replace the steps with any you like: the
# body is the entry as JSON, and the last body is its result. See docs/service-calls.md.
- route:
    id: service
    description: Posts each new entry to the service.
    precondition: "{{invoices.service.enabled}}"
    from:
      uri: direct:service
      steps:
        # http://service stands for invoices.service.url, with its headers.
        - to:
            uri: http://service
            parameters:
              httpMethod: POST
              responseTimeout: "{{invoices.service.timeout}}"

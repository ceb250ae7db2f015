# A route from direct:deliver-NAME is a sink. The body is the aggregate as JSON, and its fields are
# headers. A delivery is tried again until its route ends well. See docs/delivery.md.
- route:
    id: deliver-file
    description: Writes each aggregate to the outbox.
    precondition: "{{invoices.delivery.file.enabled}}"
    from:
      uri: direct:deliver-file
      steps:
        - to:
            uri: file
            parameters:
              directoryName: "{{invoices.delivery.file.directory}}"
              fileName: ".${header.aggregateId}.json.{{invoices.node}}.tmp"
              bufferSize: 32768
        # Forces the file to disk, then renames it to AGGREGATEID.json.
        - process:
            ref: publishFile

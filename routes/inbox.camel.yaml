# Files. Before each poll, takeSettledFiles claims the inbox's settled files by renaming them into
# .taken. readFile streams one through direct:intake, a slice at a time, and archives it.
- route:
    id: inbox
    description: Reads the files of the inbox, oldest first.
    from:
      uri: file
      parameters:
        directoryName: "{{invoices.inbox.directory}}/.taken"
        pollStrategy: "#takeSettledFiles"
        initialDelay: 0
        delay: "{{invoices.inbox.poll}}"
        includeHiddenDirs: true
        preSort: name
        noop: true
        idempotent: false
      steps:
        - process:
            ref: readFile

- route:
    id: inbox-small-files
    description: Reads small files while a large one keeps the inbox route busy.
    from:
      uri: file
      parameters:
        directoryName: "{{invoices.inbox.directory}}/.taken"
        pollStrategy: "#whileALargeFileIsRead"
        delay: 500
        includeHiddenDirs: true
        preSort: name
        noop: true
        idempotent: false
      steps:
        - process:
            ref: readSmallFile

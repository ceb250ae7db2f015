# Every entry comes through here, from any source, within its slice's transaction. Each field and
# attribute is a header. An entry that a step filters out is skipped, and one that it fails is held.
# Slow steps belong in service.camel.yaml. See docs/custom-routes.md.
- route:
    id: intake
    description: Drops duplicates, and collects each company's entries until it goes quiet.
    errorHandler:
      noErrorHandler: {}
    from:
      uri: direct:intake
      steps:
        - split:
            id: each-entry
            expression:
              simple:
                expression: "${body}"
            streaming: true
            aggregationStrategy: entryEnded
            steps:
              - idempotentConsumer:
                  id: drop-duplicates
                  expression:
                    header:
                      expression: entryKey
                  idempotentRepository: entryRepository
                  completionEager: true
                  steps:
                    # With a service, a new entry stops here and comes again with its result. Without
                    # one, the step is left out.
                    - process:
                        id: await-service
                        ref: awaitService
                    - aggregate:
                        id: collect
                        # correlationKey is the companyId, unless invoices.correlation says more.
                        correlationExpression:
                          header:
                            expression: correlationKey
                        aggregationRepository: groupRepository
                        aggregationStrategy: nextEntry
                        optimisticLocking: true
                        completionTimeout: "{{invoices.completion.timeout}}"
                        steps:
                          - process:
                              id: seal
                              ref: sealDueGroups

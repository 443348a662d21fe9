# What Chainsaw v0.2.15 offers for speed. Its rate limit (300 requests a second) and its polling (50 ms) are fixed.
apiVersion: chainsaw.kyverno.io/v1alpha2
kind: Configuration
metadata:
  name: tuned
spec:
  execution:
    parallel: 12 # the default is one test for each core
    forceTerminationGracePeriod: 0s
  namespace:
    name: chainsaw # one deletion to wait for, not twelve; the tests use distinct names so that they can share it

# It needs KEDA, and a Prometheus that scrapes titlesmith:3000/metrics with the API token.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: { name: titlesmith-worker }
spec:
  scaleTargetRef: { name: titlesmith-worker }
  minReplicaCount: 1
  maxReplicaCount: 8
  triggers:
    - type: prometheus
      metadata:
        serverAddress: http://prometheus.monitoring:9090
        # A new worker first downloads its model, so only a queue that lasts is worth one.
        query: sum(avg_over_time(titlesmith_queue_depth[5m]))
        threshold: "5"

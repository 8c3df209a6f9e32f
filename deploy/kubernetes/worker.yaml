apiVersion: apps/v1
kind: Deployment
metadata: { name: titlesmith-worker }
spec:
  selector: { matchLabels: { app: titlesmith, part: worker } }
  template:
    metadata: { labels: { app: titlesmith, part: worker } }
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, fsGroup: 1000 }
      terminationGracePeriodSeconds: 40
      containers:
        - name: worker
          image: titlesmith
          args: [worker]
          env:
            - { name: REDIS_URL, value: "redis://titlesmith-redis" }
            - { name: TITLESMITH_THREADS, value: "2" }
          resources: { requests: { cpu: "2", memory: 3Gi } }
          volumeMounts: [{ name: cache, mountPath: /cache }]
      volumes: [{ name: cache, emptyDir: {} }]

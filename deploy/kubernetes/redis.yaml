apiVersion: apps/v1
kind: Deployment
metadata: { name: titlesmith-redis }
spec:
  strategy: { type: Recreate }
  selector: { matchLabels: { app: titlesmith, part: redis } }
  template:
    metadata: { labels: { app: titlesmith, part: redis } }
    spec:
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 999 }
      containers:
        - name: redis
          image: redis:8-alpine
          args: [redis-server, --save, ""]
          resources: { requests: { cpu: 50m, memory: 128Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: titlesmith-redis }
spec:
  selector: { app: titlesmith, part: redis }
  ports: [{ port: 6379 }]
---
# Waiting jobs hold people's text.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: titlesmith-redis }
spec:
  podSelector: { matchLabels: { app: titlesmith, part: redis } }
  ingress: [{ from: [{ podSelector: { matchLabels: { app: titlesmith } } }] }]

apiVersion: apps/v1
kind: StatefulSet
metadata: { name: titlesmith }
spec:
  # It holds the ledger, so there is only ever one.
  replicas: 1
  serviceName: titlesmith
  selector: { matchLabels: { app: titlesmith, part: serve } }
  template:
    metadata: { labels: { app: titlesmith, part: serve } }
    spec:
      # They would add a TITLESMITH_ variable for each service.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, fsGroup: 1000 }
      containers:
        - name: serve
          image: titlesmith
          envFrom: [{ secretRef: { name: titlesmith } }]
          env:
            - { name: REDIS_URL, value: "redis://titlesmith-redis" }
            - { name: TITLESMITH_HOST, value: 0.0.0.0 }
            # Required, since a key file would be lost with the pod.
            - name: TITLESMITH_KEY
              valueFrom: { secretKeyRef: { name: titlesmith, key: TITLESMITH_KEY } }
          # Not /healthz: events must be taken also while no worker is ready.
          readinessProbe: { tcpSocket: { port: 3000 } }
          resources: { requests: { cpu: 250m, memory: 512Mi } }
          volumeMounts: [{ name: data, mountPath: /data }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 10Gi } } }
---
apiVersion: v1
kind: Service
metadata: { name: titlesmith }
spec:
  selector: { app: titlesmith, part: serve }
  ports: [{ name: api, port: 3000 }, { name: webhooks, port: 3001 }]

# Push an image from deploy/Dockerfile and name it below. Then, with TITLESMITH_KEY and TITLESMITH_API_TOKEN in .env:
#   kubectl create secret generic titlesmith --from-env-file=<(tr -d "'" < .env)
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [serve.yaml, worker.yaml, redis.yaml, scaling.yaml]
images:
  - { name: titlesmith, newName: titlesmith, newTag: latest }

# Sluice on Kubernetes: see docs/deployment.md. Set the image and the lake, and make the secret first:
#
#   kubectl create secret generic sluice \
#     --from-literal=cursor-secret="$(openssl rand -hex 32)" --from-literal=app-key="$(openssl rand -hex 32)"
apiVersion: v1
kind: ConfigMap
metadata: {name: sluice}
data:
  sluice.yaml: |
    lake: s3://warehouse/lake
    cursor_secret: ${file:/run/sluice/cursor-secret}
    auth:
      keys: [{name: app, secret: "${file:/run/sluice/app-key}", role: reader}]
    roles:
      reader:
        tables: {zones: {}}
    cache: {size: 15GB} # spills and files being built take the rest of the volume
    limits: {shutdown_grace: 25s}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: sluice}
spec:
  replicas: 2
  selector:
    matchLabels: {app: sluice}
  template:
    metadata:
      labels: {app: sluice}
    spec:
      terminationGracePeriodSeconds: 40 # the pause, then limits.shutdown_grace, then time to close
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: sluice
          image: sluice
          imagePullPolicy: IfNotPresent
          ports: [{name: http, containerPort: 7254}]
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 1
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 2
          lifecycle:
            preStop:
              sleep: {seconds: 5} # until the Service has stopped sending requests
          resources:
            requests: {cpu: 2, memory: 4Gi, ephemeral-storage: 21Gi}
            limits: {memory: 4Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/sluice, readOnly: true}
            - {name: secret, mountPath: /run/sluice, readOnly: true}
            - {name: cache, mountPath: /var/cache/sluice}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: sluice}}
        - {name: secret, secret: {secretName: sluice}}
        - {name: cache, emptyDir: {sizeLimit: 20Gi}}
        - {name: tmp, emptyDir: {sizeLimit: 1Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: sluice}
spec:
  selector: {app: sluice}
  ports: [{port: 80, targetPort: http}]

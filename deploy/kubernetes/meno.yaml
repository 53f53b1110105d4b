apiVersion: apps/v1
kind: Deployment
metadata:
  name: meno
spec:
  replicas: 3
  selector:
    matchLabels: {app: meno}
  template:
    metadata:
      labels: {app: meno}
    spec:
      # A Service named meno would otherwise set MENO_PORT to an address.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: meno
          image: meno
          envFrom:
            - secretRef: {name: meno}
          env:
            - {name: MENO_MODEL_URL, value: "http://vllm:8000/v1"}
            # Named, so that no worker starts on a database of its own when it is missing.
            - name: MENO_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: meno, key: MENO_DATABASE_URL}
          ports:
            - {name: http, containerPort: 8080}
          # A new pod downloads the encoders.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          # /healthz fails with the database, which a restart would not mend.
          livenessProbe:
            tcpSocket: {port: http}
          lifecycle:
            # Lets the ingress stop sending webhooks here first.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /data}
            - {name: encoders, mountPath: /cache}
      volumes:
        - {name: home, emptyDir: {}}
        - {name: encoders, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: meno
spec:
  selector: {app: meno}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: meno
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: meno}
---
# Only the platforms' webhooks are public: /metrics is not.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: meno
spec:
  tls:
    - {hosts: [meno.example.org], secretName: meno-tls}
  rules:
    - host: meno.example.org
      http:
        paths:
          - {path: /telegram, pathType: Exact, backend: {service: {name: meno, port: {name: http}}}}
          - {path: /slack/events, pathType: Exact, backend: {service: {name: meno, port: {name: http}}}}
          - {path: /wechat, pathType: Exact, backend: {service: {name: meno, port: {name: http}}}}

apiVersion: apps/v1
kind: Deployment
metadata:
  name: vllm
spec:
  replicas: 2
  # A rollout needs no spare GPU.
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels: {app: vllm}
  template:
    metadata:
      labels: {app: vllm}
    spec:
      # A Service named vllm would otherwise set VLLM_PORT to an address.
      enableServiceLinks: false
      automountServiceAccountToken: false
      containers:
        - name: vllm
          image: vllm/vllm-openai:v0.32.0
          args:
            - $(MODEL)
            - --max-model-len=auto
            - --enable-prefix-caching
            - --enable-prompt-tokens-details
            - --enable-auto-tool-choice
            - --tool-call-parser=hermes
            - --enable-lora
            - --max-lora-rank=64
          env:
            - name: MODEL
              valueFrom:
                secretKeyRef: {name: meno, key: MENO_MODEL}
            - name: VLLM_API_KEY
              valueFrom:
                secretKeyRef: {name: meno, key: MENO_MODEL_KEY}
            - {name: VLLM_NO_USAGE_STATS, value: "1"}
            - {name: DO_NOT_TRACK, value: "1"}
            - {name: HF_HUB_DISABLE_TELEMETRY, value: "1"}
          ports:
            - {name: http, containerPort: 8000}
          # A new pod downloads the model.
          startupProbe:
            httpGet: {path: /health, port: http}
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: /health, port: http}
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 10
          resources:
            requests: {cpu: "4", memory: 16Gi}
            limits: {nvidia.com/gpu: "1"}
          volumeMounts:
            - {name: models, mountPath: /root/.cache}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        - {name: models, emptyDir: {}}
        - {name: shared-memory, emptyDir: {medium: Memory, sizeLimit: 4Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: vllm
spec:
  selector: {app: vllm}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
# vLLM's key does not cover all its routes, so only the workers may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: vllm
spec:
  podSelector:
    matchLabels: {app: vllm}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: meno}

# What a lived-in cluster holds beside the workload in question. None of it may keep a drain from its verdict.
apiVersion: v1
items:
- &node
  apiVersion: v1
  kind: Node
  metadata: {name: a, labels: {kubernetes.io/hostname: a, topology.kubernetes.io/zone: one}}
  status:
    allocatable: &room {cpu: "4", memory: 16Gi, pods: "30", hugepages-2Mi: "0", attachable-volumes-aws-ebs: "25"}
    capacity: *room
    conditions: [{type: Ready, status: "True"}]
- {<<: *node, metadata: {name: b, labels: {kubernetes.io/hostname: b, topology.kubernetes.io/zone: one}}}
- <<: *node
  metadata: {name: lost, deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [karpenter.sh/termination]}
  spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}, {key: node.kubernetes.io/unreachable, effect: NoSchedule}]}
  status: {allocatable: *room, conditions: [{type: Ready, status: Unknown}]}
- {apiVersion: v1, kind: Node, metadata: {name: joining}}

# A Deployment half-way through a rollout whose new image cannot be pulled. One ReplicaSet has lost its labels.
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop}
  spec:
    replicas: 2
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: &broken {containers: [{name: app, image: "web:typo"}]}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: web-1, namespace: shop, annotations: {deployment.kubernetes.io/revision: "1"}, ownerReferences: &web [{kind: Deployment, name: web, controller: true}]}
  spec:
    replicas: 2
    selector: {matchLabels: &old {app: web, pod-template-hash: "1"}}
    template: {metadata: {labels: *old}, spec: {containers: &app [{name: app, image: "web:1"}]}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: web-2, namespace: shop, annotations: {deployment.kubernetes.io/revision: "2"}, labels: &new {app: web, pod-template-hash: "2"}, ownerReferences: *web}
  spec: {replicas: 1, selector: {matchLabels: *new}, template: {metadata: {labels: *new}, spec: *broken}}
- &pod
  apiVersion: v1
  kind: Pod
  metadata: {name: web-1-a, namespace: shop, labels: *old, ownerReferences: &web1 [{kind: ReplicaSet, name: web-1, controller: true}]}
  spec: {nodeName: a, containers: *app}
  status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
- {<<: *pod, metadata: {name: web-1-b, namespace: shop, labels: *old, ownerReferences: *web1}, spec: {nodeName: b, containers: *app}}
- {<<: *pod, metadata: {name: web-1-evicted, namespace: shop, labels: *old, ownerReferences: *web1}, status: {phase: Failed, reason: Evicted}}
- <<: *pod
  metadata: {name: web-0-evicted, namespace: shop, labels: {app: web}, ownerReferences: [{kind: ReplicaSet, name: web-0, controller: true}]}
  status: {phase: Failed, reason: Evicted}
- <<: *pod
  metadata: {name: web-2-b, namespace: shop, labels: *new, ownerReferences: [{kind: ReplicaSet, name: web-2, controller: true}]}
  spec: {<<: *broken, nodeName: b}
  status:
    phase: Pending
    conditions: [{type: PodScheduled, status: "True"}]
    containerStatuses: [{name: app, ready: false, restartCount: 0, state: {waiting: {reason: ImagePullBackOff}}}]
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: shop}, spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}}}

# An operator's StatefulSet with an in-tree disk, and a pod with all that admission and kubectl debug add.
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: shop, ownerReferences: [{apiVersion: example.com/v1, kind: Database, name: db, controller: true}]}
  spec:
    replicas: 1
    selector: {matchLabels: {app: db}}
    template: {metadata: {labels: {app: db}}, spec: {containers: *app}}
    volumeClaimTemplates: [{metadata: {name: data}, spec: &claim {storageClassName: gp2, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-db-0, namespace: shop}, spec: {<<: *claim, volumeName: disk}, status: {phase: Bound}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk, labels: {topology.kubernetes.io/zone: one}}
  spec: {storageClassName: gp2, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, awsElasticBlockStore: {volumeID: vol-1}, claimRef: {namespace: shop, name: data-db-0, uid: old}}
- <<: *pod
  metadata:
    name: db-0
    namespace: shop
    labels: {app: db, statefulset.kubernetes.io/pod-name: db-0, controller-revision-hash: db-1}
    ownerReferences: [{kind: StatefulSet, name: db, controller: true}]
  spec:
    nodeName: a
    hostname: db-0
    priority: 1000
    priorityClassName: since-deleted
    serviceAccountName: db
    initContainers: [{name: proxy, image: proxy, restartPolicy: Always, startupProbe: {tcpSocket: {port: 1}}, lifecycle: {preStop: {sleep: {seconds: 5}}}}]
    containers: [{name: app, image: db, ports: [{name: a, containerPort: 53}, {name: b, containerPort: 53, protocol: UDP}], securityContext: {appArmorProfile: {type: RuntimeDefault}}}]
    ephemeralContainers: [{name: debug, image: shell}]
    volumes:
    - {name: data, persistentVolumeClaim: {claimName: data-db-0}}
    - {name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}
    - {name: secrets, csi: {driver: secrets-store.csi.k8s.io}}

# Pods that a drain leaves, or that nothing looks after.
- <<: *pod
  metadata: {name: etcd-a, namespace: kube-system, annotations: {kubernetes.io/config.mirror: "1"}, ownerReferences: [{apiVersion: v1, kind: Node, name: a, controller: true}]}
  spec: {nodeName: a, hostNetwork: true, priorityClassName: system-node-critical, priority: 2000001000, containers: *app}
- {<<: *pod, metadata: {name: cni-a, namespace: kube-system, ownerReferences: [{kind: DaemonSet, name: cni, controller: true}]}}
- {<<: *pod, metadata: {name: on-a-lost-node, namespace: shop}, spec: {nodeName: lost, containers: *app}}
- {<<: *pod, metadata: {name: on-no-node, namespace: shop}, spec: {nodeName: long-gone, containers: *app}}
- {<<: *pod, metadata: {name: other-scheduler, namespace: shop}, spec: {schedulerName: batch, containers: *app}, status: {phase: Pending}}
- {<<: *pod, metadata: {name: gated, namespace: shop}, spec: {schedulingGates: [{name: example.com/wait}], containers: *app}, status: {phase: Pending}}
- <<: *pod
  metadata: {name: user-namespace, namespace: shop}
  spec: {nodeName: b, hostUsers: false, containers: [{name: app, image: app, securityContext: {procMount: Unmasked}}]}

# An indexed Job of a CronJob, and a paused Deployment with no pod.
- apiVersion: batch/v1
  kind: Job
  metadata: {name: report-1, namespace: shop, ownerReferences: [{kind: CronJob, name: report, controller: true}]}
  spec:
    completionMode: Indexed
    completions: 3
    backoffLimitPerIndex: 1
    podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [42]}}]}
    selector: {matchLabels: &report {batch.kubernetes.io/controller-uid: "7"}}
    template: {metadata: {labels: *report}, spec: {restartPolicy: Never, containers: *app}}
  status: {succeeded: 2}
- <<: *pod
  metadata: {name: report-1-2, namespace: shop, labels: *report, finalizers: [batch.kubernetes.io/job-tracking], ownerReferences: [{kind: Job, name: report-1, controller: true}]}
  spec: {nodeName: a, restartPolicy: Never, containers: *app}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: paused, namespace: shop}
  spec: {paused: true, selector: {matchLabels: {app: paused}}, template: {metadata: {labels: {app: paused}}, spec: {containers: *app}}}
kind: List

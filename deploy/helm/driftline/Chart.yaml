apiVersion: v2
name: driftline
description: A read-only drift monitor for Kubernetes fleets
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"

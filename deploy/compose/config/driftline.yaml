# The kubeconfig's current context, and the applications found in it. Edits take effect without a restart.
discover: [argocd, flux, helm]

{{ warehouse_fs.score(ref('customers'), target='CHURN', exclude=['bat*']) }}

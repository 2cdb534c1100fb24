{{ warehouse_fs.bins(ref('customers'), target='churn', features=['tenure', 'contract']) }}

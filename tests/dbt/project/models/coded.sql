{{ warehouse_fs.bins(ref('customers'), target='churn', features=['tenure', 'support_calls'],
    special={'support_calls': [0]}, cuts={'tenure': [6, 12]}) }}

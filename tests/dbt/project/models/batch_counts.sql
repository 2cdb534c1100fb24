{{ config(materialized='incremental', incremental_strategy='append') }}
{{ warehouse_fs.counts(
    ref('customers'), target='churn', by='batch',
    features=['tenure', 'monthly_charge', 'contract'],
    cuts={'tenure': [6, 12, 24], 'monthly_charge': [40, 60.5]},
    where=('batch > (SELECT max(batch) FROM ' ~ this ~ ') OR (SELECT count(*) FROM ' ~ this ~ ') = 0')
        if is_incremental() else none
) }}

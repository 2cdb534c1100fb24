{{ warehouse_fs.drift(ref('customers'), by='signed_up', features=['monthly_charge', 'contract']) }}

version: 2

models:
  - name: customers
    data_tests:
      - warehouse_fs.no_leak:
          name: clean_columns
          arguments: {target: churn, features: [contract, tenure]}
      - warehouse_fs.no_drift:
          name: steady_columns
          arguments: {by: signed_up, features: [contract, tenure]}
    columns:
      - name: refund_issued
        data_tests:
          - warehouse_fs.no_leak:
              name: leaking_column
              arguments: {target: churn}
      - name: monthly_charge
        data_tests:
          - warehouse_fs.no_drift:
              name: drifting_column
              arguments: {by: signed_up}

version: 2

macros:
  - name: score
    description: |
      A whole model: one row per column of the relation, best first, with a verdict and its reason.

      Keyword arguments: `features`, `exclude`, `categorical` and `numeric` (lists of names, or of patterns such as `pay_*`);
      `where` (SQL); `weight` and `count` (columns); `bins` (10); `event`; `by` (segment columns); `cuts` (a dictionary from
      column to cut points); `special` (numbers that are codes, as a list or by column); `long`, `name_column` and `value_column`.
    arguments:
      - &relation
        name: relation
        type: relation
        description: A ref() or source() that is not ephemeral.
      - &target
        name: target
        type: column
        description: The column to predict.

  - name: bins
    description: "A whole model: one row per bin of each column, with events and WoE. It takes the keyword arguments of `score`, except `by`."
    arguments: [*relation, *target]

  - name: counts
    description: |
      A whole model: one row per column, bin and class. It takes the keyword arguments of `score`.
      Counts taken under the same `cuts` add up, so an incremental model can append each new day's.
    arguments: [*relation, *target]

  - name: score_counts
    description: The result of `score`, from stored counts alone.
    arguments:
      - &counts
        name: counts
        type: relation
        description: A model built with `warehouse_fs.counts`.
      - &event
        name: event
        type: optional[any]
        description: The event class. By default true, yes or 1, or else the rarer class.
      - name: by
        type: list[column]
        description: Segment columns, among those that the counts were taken by.

  - name: bins_counts
    description: The result of `bins`, from stored counts alone.
    arguments: [*counts, *event]

  - name: drift
    description: "A whole model: each column's PSI in each period, against a baseline. It takes the keyword arguments of `score`."
    arguments:
      - *relation
      - name: by
        type: column
        description: The column that holds the date or the period.
      - name: target
        type: optional[column]
        description: With a target, the result also has each period's gain and Gini.
      - name: period
        type: string
        description: How dates are grouped, by day, week or month.
      - name: baseline
        type: optional[any]
        description: The period to compare with, or a run A..B. By default the first that is no stub.

  - name: test_no_leak
    description: |
      Fails when a column looks as if it leaks the target. Arguments: `target`, and optionally `features`, `exclude`,
      `event`, `weight` and `rows_where` (SQL).

  - name: test_no_drift
    description: |
      Fails when a column's PSI in some period is above `max_psi` (0.25). Arguments: `by`, and optionally `period`,
      `baseline`, `target` (to fail on a reversed effect too), `event`, `features`, `exclude`, `weight` and `rows_where` (SQL).

  - name: check_engine
    description: |
      For `dbt run-operation warehouse_fs.check_engine`. It runs awkward cases as literal rows, reads no table,
      and fails unless the warehouse gives the known answers.

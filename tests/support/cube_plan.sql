-- The classic Hive plan for information gain, as a baseline: a CUBE over raw rows, and a second scan for the totals.
-- It keeps that plan's faults: -100 marks a subtotal, the labels must be 0 and 1, and a constant feature divides by zero.
-- Input: samples (feature_name, feature_value as text, is_lost).
WITH subtotals AS (
    SELECT feature_name,
        if(grouping(feature_value) = 1, '-100', feature_value) AS value_key,
        if(grouping(is_lost) = 1, -100, is_lost) AS class_key,
        count(*) AS users
    FROM samples
    GROUP BY feature_name, CUBE (feature_value, is_lost)
),
rates AS (
    SELECT feature_name, value_key,
        sum(if(class_key = -100, users, NULL)) AS users,
        sum(if(class_key = 1, users, NULL)) / sum(if(class_key = -100, users, NULL)) AS p1,
        sum(if(class_key = 0, users, NULL)) / sum(if(class_key = -100, users, NULL)) AS p0
    FROM subtotals
    GROUP BY feature_name, value_key
),
weighted AS (
    SELECT feature_name, value_key, users / all_users AS share,
        coalesce(-p1 * log2(p1), 0) + coalesce(-p0 * log2(p0), 0) AS bits
    FROM rates
    JOIN (SELECT feature_name, count(*) AS all_users FROM samples GROUP BY feature_name) AS sizes USING (feature_name)
)
SELECT feature_name, gain, split_info, gain / split_info AS gain_ratio
FROM (
    SELECT feature_name, sum(if(value_key = '-100', 1, -1) * share * bits) AS gain, sum(-share * log2(share)) AS split_info
    FROM weighted
    GROUP BY feature_name
) AS measures

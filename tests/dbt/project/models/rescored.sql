{{ warehouse_fs.score_counts(ref('batch_counts')) }}

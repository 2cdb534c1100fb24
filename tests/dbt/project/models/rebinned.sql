{{ warehouse_fs.bins_counts(ref('batch_counts')) }}

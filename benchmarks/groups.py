"""Time and peak memory of `select l1-gbdt`, each run in a fresh process and with its imports.

python -m benchmarks.groups          200,000 users by 400 sites, beside the direct pandas pipeline
python -m benchmarks.groups large    2 million users by 5,000 sites
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import warehouse_fs as wfs
from benchmarks.timing import alone


def write(folder: Path, users: int, sites: int) -> None:
    from benchmarks.groups_data import generate

    log = generate(users, sites, seed=42)
    log.users().to_parquet(folder / "users.parquet")
    log.visits().to_parquet(folder / "visits.parquet")
    print(f"\n{users:,} users, {sites:,} sites, {log.counts.nnz:,} log rows")


def ours(folder: Path, max_users: int | None = None) -> None:
    groups = wfs.select_l1_gbdt(
        folder / "users.parquet",
        target="clicked",
        events=folder / "visits.parquet",
        id="user_id",
        group="site",
        frequency="visits",
        max_users=max_users,
    )
    print("    kept {kept}, AUC {auc_all:.4f} -> {auc_kept:.4f}".format(**groups.attrs["summary"]))


def direct(folder: Path) -> None:
    from benchmarks.groups_peer import select

    kept, auc_all, auc_kept = select(folder / "users.parquet", folder / "visits.parquet")
    print(f"    kept {len(kept)}, AUC {auc_all:.4f} -> {auc_kept:.4f}")


def main(size: str = "usual") -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write(folder, *((2_000_000, 5_000) if size == "large" else (200_000, 400)))
        seconds, megabytes = alone("select_l1_gbdt", ours, folder)
        if size != "large":
            peer_seconds, peer_megabytes = alone("pandas, scikit-learn and LightGBM", direct, folder)
            print(
                f"  {peer_seconds / seconds:.2f}x as fast, in {megabytes / peer_megabytes:.0%} of the memory"
            )
            alone("select_l1_gbdt, with no sampling", ours, folder, 200_000)


if __name__ == "__main__":
    main(*sys.argv[1:])

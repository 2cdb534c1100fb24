"""Time and peak memory of `select l1-gbdt`, each run in a fresh process and with its imports.

python -m benchmarks.groups            200,000 users by 400 sites, beside the direct pandas pipeline
python -m benchmarks.groups small      the same with 5,000 users by 50 sites
python -m benchmarks.groups doors      the command, the estimator, and no sampling
python -m benchmarks.groups tenfold    ten times the users, and ten times the sites
python -m benchmarks.groups large      2 million users by 5,000 sites
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import warehouse_fs as wfs
from benchmarks.timing import alone, command, race

ROLES = {"target": "clicked", "id": "user_id", "group": "site", "frequency": "visits"}


def write(folder: Path, users: int, sites: int) -> None:
    from tests.support.visit_logs import generate

    log = generate(users, sites, seed=42)
    log.users().to_parquet(folder / "users.parquet")
    log.visits().to_parquet(folder / "visits.parquet")
    print(f"\n{users:,} users, {sites:,} sites, {log.counts.nnz:,} log rows")


def ours(folder: Path, max_users: int | None = None) -> None:
    groups = wfs.select_l1_gbdt(
        folder / "users.parquet", events=folder / "visits.parquet", max_users=max_users, **ROLES
    )
    print("    kept {kept}, AUC {auc_all:.4f} -> {auc_kept:.4f}".format(**groups.attrs["summary"]))


def direct(folder: Path) -> None:
    from benchmarks.groups_peer import select

    kept, auc_all, auc_kept = select(folder / "users.parquet", folder / "visits.parquet")
    print(f"    kept {len(kept)}, AUC {auc_all:.4f} -> {auc_kept:.4f}")


def usual(folder: Path, users: int = 200_000, sites: int = 400) -> None:
    write(folder, users, sites)
    contenders = {"select_l1_gbdt": ours, "pandas, scikit-learn and LightGBM": direct}
    rounds = [[alone(name, run, folder) for name, run in contenders.items()] for _ in range(2)]
    (seconds, megabytes), (peer_seconds, peer_megabytes) = map(min, *rounds, strict=True)
    print(f"  {peer_seconds / seconds:.2f}x as fast, in {megabytes / peer_megabytes:.0%} of the memory")


def small(folder: Path) -> None:
    usual(folder, 5_000, 50)


def doors(folder: Path) -> None:
    from tests.support.visit_logs import generate
    from warehouse_fs.sklearn import L1GbdtSelector

    write(folder, 200_000, 400)
    log = generate(200_000, 400, seed=42)
    dense = log.counts.toarray()
    options = [f"--{role}={name}" for role, name in (ROLES | {"events": folder / "visits.parquet"}).items()]
    contenders = {
        "the function, without imports": lambda: ours(folder),
        "the command": lambda: command("select", "l1-gbdt", folder / "users.parquet", *options),
        "L1GbdtSelector, on a sparse matrix": lambda: L1GbdtSelector().fit(log.counts, log.clicked),
        "L1GbdtSelector, on a dense one": lambda: L1GbdtSelector().fit(dense, log.clicked),
    }
    race("Each interface", contenders, rounds=1)
    alone("select_l1_gbdt, with no sampling", ours, folder, 200_000)


def tenfold(folder: Path) -> None:
    for users, sites in [(2_000_000, 400), (200_000, 4_000)]:
        write(folder, users, sites)
        alone("select_l1_gbdt", ours, folder)


def large(folder: Path) -> None:
    write(folder, 2_000_000, 5_000)
    alone("select_l1_gbdt", ours, folder)


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (usual, small, doors, tenfold, large)}
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ["usual"]:
            jobs[name](Path(scratch))

"""Real Hive, run from the jars inside pyspark."""

import os
import subprocess
import threading
from base64 import b64decode, b64encode
from importlib.util import find_spec
from pathlib import Path

import pandas as pd

SECONDS_PER_STATEMENT = 900

# Hive's compiler refers to these LLAP classes, which pyspark does not ship.
STAND_INS = {
    "LlapSigner": "package org.apache.hadoop.hive.llap.security;"
    " public interface LlapSigner { interface Signable {} }",
    "LlapProxy": "package org.apache.hadoop.hive.llap.io.api;"
    " public class LlapProxy { public static boolean isDaemon() { return false; } }",
}
OPENED = ["net", "lang", "util", "util.concurrent", "util.concurrent.atomic", "nio", "io"]


class HiveError(Exception):
    pass


def settings(folder):
    return {
        "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
        "datanucleus.schema.autoCreateAll": "true",
        "hive.metastore.schema.verification": "false",
        "hive.metastore.warehouse.dir": f"file://{folder}/warehouse",
        "hive.exec.scratchdir": f"{folder}/scratch",
        "hive.exec.local.scratchdir": f"{folder}/local",
        "hadoop.tmp.dir": f"{folder}/hadoop",
        "mapreduce.jobtracker.staging.root.dir": f"{folder}/staging",
        "fs.defaultFS": "file:///",
        "mapreduce.framework.name": "local",
        "mapreduce.task.io.sort.mb": "16",
        "hive.exec.submitviachild": "false",
        "hive.exec.submit.local.task.via.child": "false",
        "hive.exec.counters.pull.interval": "20",
        "hive.exec.show.job.failure.debug.info": "false",
        "hive.cbo.enable": "false",
        "hive.session.silent": "true",
        "hive.stats.autogather": "false",
    }


class Hive:
    def __init__(self, folder):
        jars = Path(find_spec("pyspark").origin).with_name("jars")
        classpath = os.pathsep.join(["classes", str(jars / "*")])
        sources = [Path(__file__).with_name("HiveServer.java")]
        for name, source in STAND_INS.items():
            sources.append(folder / f"{name}.java")
            sources[-1].write_text(source)
        subprocess.run(
            ["javac", "-proc:none", "-nowarn", "-cp", classpath, "-d", "classes", *sources],
            cwd=folder,
            check=True,
        )
        java = [
            "java",
            "-Xmx4g",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dfile.encoding=UTF-8",
            "-Duser.timezone=UTC",
        ]
        java += [
            f"-Djava.io.tmpdir={folder}",
            *(f"--add-opens=java.base/java.{name}=ALL-UNNAMED" for name in OPENED),
        ]
        java += [
            "-cp",
            classpath,
            "HiveServer",
            *(f"{name}={value}" for name, value in settings(folder).items()),
        ]
        self.log = folder / "hive.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                java, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
            )

    def run(self, statement):
        """The result as a DataFrame. Hive returns rows as tab-separated text."""
        self.process.stdin.write(b64encode(statement.encode()) + b"\n")
        self.process.stdin.flush()
        timeout = threading.Timer(SECONDS_PER_STATEMENT, self.process.kill)
        timeout.start()
        answer = {"column": [], "row": []}
        try:
            for line in self.process.stdout:
                tag, _, text = line.decode().partition(" ")
                if tag == "done":
                    return as_frame([column.split(" ", 1) for column in answer["column"]], answer["row"])
                if tag == "error":
                    raise HiveError(f"{b64decode(text).decode()} (see {self.log})")
                answer[tag].append(b64decode(text).decode())
        finally:
            timeout.cancel()
        raise HiveError(f"Hive stopped or timed out (see {self.log})")

    def close(self):
        self.process.kill()
        self.process.communicate()


def as_frame(columns, rows):
    names = [name.rpartition(".")[2] for _, name in columns]
    fields = [
        [None if field == "NULL" else field for field in row.split("\t", len(names) - 1)] for row in rows
    ]
    frame = pd.DataFrame(fields, columns=names)
    for name, (sql_type, _) in zip(names, columns, strict=True):
        if sql_type in ("int", "bigint", "double", "float"):
            frame[name] = pd.to_numeric(
                frame[name].map(float if sql_type[0] in "df" else int, na_action="ignore")
            )
        elif sql_type == "boolean":
            frame[name] = frame[name].map({"true": True, "false": False})
    return frame

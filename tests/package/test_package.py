"""Builds and runs a consumer outside the checkout, in each of the three ways. CTest sets the environment."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ["SOURCE"])


class Consumer(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        shutil.copytree(SOURCE / "tests/package/consumer", self.folder / "consumer")

    def call(self, *command, stdin=""):
        environment = {key: value for key, value in os.environ.items() if key != "CXXFLAGS" and key[:4] != "GIT_"}
        done = subprocess.run(command, cwd=self.folder, env=environment, input=stdin, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def check_match(self, program):
        self.assertGreater(float(self.call(self.folder / program)), 0.9)

    def build_with_cmake(self, *options):
        self.call(os.environ["CMAKE"], "-S", "consumer", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
        for entry in json.loads((self.folder / "build/compile_commands.json").read_text()):
            self.assertEqual(Path(entry["file"]).parent.name, "consumer", "only the consumer's files are built")
            self.assertNotRegex(entry["command"], r" -(W|m|f|O)", "no flag of ours reaches the consumer")
        self.call(os.environ["CMAKE"], "--build", "build")
        self.check_match("build/consumer")

    def test_find_package(self):
        self.call(os.environ["CPACK"], "--config", Path(os.environ["BUILD"], "CPackConfig.cmake"), "-B", self.folder)
        [archive] = self.folder.glob("swanmatch-*.tar.gz")
        shutil.unpack_archive(archive, self.folder / "unpacked")
        [prefix] = (self.folder / "unpacked").iterdir()
        self.assertIn("swanmatch", self.call(prefix / "bin/swanmatch", "--version"))
        self.build_with_cmake(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertEqual(self.call(self.folder / "build/count_edges", stdin="a b\nb c\n"), "2\n")

    def test_fetch_content(self):
        # A repository of the files as they are now, committed or not.
        repository = self.folder / "repository"
        for name in ("include", "cmake", "cli", "tests", "examples"):
            shutil.copytree(SOURCE / name, repository / name)
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--no-gpg-sign", "--message=Snapshot")
        absent = ("TBB", "CLI11", "nlohmann_json", "Catch2", "benchmark", "EXPAT")
        self.build_with_cmake(f"-DREPOSITORY={repository.as_uri()}",
                              *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent))

    def test_bare_include(self):
        shutil.copytree(SOURCE / "include", self.folder / "include")
        self.call(os.environ["CXX"], "-std=c++20", "-Iinclude", "-I" + os.environ["EIGEN"], "-I" + os.environ["BOOST"],
                  "consumer/main.cpp", "consumer/recover.cpp", "-o", "program")
        self.check_match("program")


if __name__ == "__main__":
    unittest.main()

name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: 25
          cache: maven
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Set up Maven, as the runner's may be too old
        working-directory: ${{ runner.temp }}
        env:
          MAVEN: 3.10.3
        run: |
          mvn -B -q dependency:copy "-Dartifact=org.apache.maven:apache-maven:$MAVEN:tar.gz:bin" -DoutputDirectory=.
          tar -xzf "apache-maven-$MAVEN-bin.tar.gz"
          echo "$PWD/apache-maven-$MAVEN/bin" >>"$GITHUB_PATH"
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: cli/target/sluice-*.tar.gz

name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100.1 --profile minimal --component rust-src && rustup default 1.100.1
      - name: Allow the empty-root trial in scripts/package
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/package
      - run: gh release create "$GITHUB_REF_NAME" dist/* --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}

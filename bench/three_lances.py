"""`best-build --lances 3`, with its memory, and the whole Kingdom study, which searches as far."""

from bench.running import run
from bench.search import race


def main():
    race(3)
    seconds, memory, _ = run("study", "--format", "json")
    print(f"study: {seconds:.0f} s and {memory / 1e6:.0f} MB")


if __name__ == "__main__":
    main()

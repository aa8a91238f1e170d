from motecrypt.cli import main

main()

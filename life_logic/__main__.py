from life_logic.cli import main

main()

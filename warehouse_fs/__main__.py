from warehouse_fs.cli import main

main()

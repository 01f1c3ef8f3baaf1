[M2] (life-logic)
#R B0123478/S01234678:T7,6
#G 2
#N glider
#C Moves one cell right and one down every 4 generations, and ends as a block in the corner.
$$$$****$****$****$****$
$$$$.....***$.....***$.....***$.....***$
****$****$
.....***$.....***$
4 0 0 0 2
4 0 0 1 0
4 0 4 0 0
4 3 0 0 0
5 0 0 0 5
5 0 0 6 0
5 0 7 0 0
5 8 0 0 0
6 9 10 11 12

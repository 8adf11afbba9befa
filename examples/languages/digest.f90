! Calls Lockstep's library from Fortran, as digest.c does from C.
!
!   gfortran digest.f90 -llockstep_c -o digest && ./digest

! The functions of <lockstep/lockstep.h> that the program needs. A device pointer or a stream is a c_ptr.
module lockstep
  use, intrinsic :: iso_c_binding
  implicit none

  interface
    type(c_ptr) function lks_last_error() bind(c)
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function

    integer(c_int) function lks_malloc(pointer, bytes) bind(c)
      import
      type(c_ptr), intent(out) :: pointer
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function lks_free(pointer) bind(c)
      import
      type(c_ptr), value :: pointer
    end function

    integer(c_int) function lks_memcpy(destination, source, bytes) bind(c)
      import
      type(c_ptr), value :: destination, source
      integer(c_size_t), value :: bytes
    end function

    integer(c_int) function lks_stream_create(stream) bind(c)
      import
      type(c_ptr), intent(out) :: stream
    end function

    integer(c_int) function lks_stream_destroy(stream) bind(c)
      import
      type(c_ptr), value :: stream
    end function

    integer(c_int) function lks_inclusive_scan_f64(n, x, y, stream) bind(c)
      import
      integer(c_size_t), value :: n
      type(c_ptr), value :: x, y, stream
    end function

    integer(c_int) function lks_axpy_f64(n, a, x, y, stream) bind(c)
      import
      integer(c_size_t), value :: n
      real(c_double), value :: a
      type(c_ptr), value :: x, y, stream
    end function

    integer(c_int) function lks_gemm_f64(transpose_a, transpose_b, m, n, k, alpha, a, a_stride, b, b_stride, &
                                         beta, c, c_stride, stream) bind(c)
      import
      integer(c_int), value :: transpose_a, transpose_b
      integer(c_size_t), value :: m, n, k, a_stride, b_stride, c_stride
      real(c_double), value :: alpha, beta
      type(c_ptr), value :: a, b, c, stream
    end function

    integer(c_int) function lks_stencil_2d_f64(rows, columns, x, x_stride, weights, y, y_stride, stream) bind(c)
      import
      integer(c_size_t), value :: rows, columns, x_stride, y_stride
      real(c_double), intent(in) :: weights(5)
      type(c_ptr), value :: x, y, stream
    end function

    integer(c_int) function lks_sum_f64(n, x, total, stream) bind(c)
      import
      integer(c_size_t), value :: n
      real(c_double), intent(out) :: total
      type(c_ptr), value :: x, stream
    end function
  end interface

contains

  subroutine check(status)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer(c_int), intent(in) :: status
    character(kind=c_char), pointer :: message(:)
    if (status == 0) return
    call c_f_pointer(lks_last_error(), message, [strlen(lks_last_error())])
    write (error_unit, '(*(a))') message
    stop 1
  end subroutine
end module

program main
  use lockstep
  implicit none
  integer(c_size_t), parameter :: side = 64, cells = side * side, bytes = cells * c_sizeof(0.0_c_double)
  real(c_double), parameter :: weights(5) = [0.4d0, 0.1d0, 0.2d0, 0.17d0, 0.13d0]
  ! Lockstep stores a matrix row by row, so its element (row, column) is host(column, row).
  real(c_double), target :: host(side, side)
  real(c_double) :: total
  type(c_ptr) :: x, y, z, stream
  integer :: i

  host = reshape([((mod(i * 7919, 1009) - 500) / 1009d0, i = 0, int(cells) - 1)], shape(host))

  call check(lks_malloc(x, bytes))
  call check(lks_malloc(y, bytes))
  call check(lks_malloc(z, bytes))
  call check(lks_stream_create(stream))
  call check(lks_memcpy(x, c_loc(host), bytes))

  call check(lks_inclusive_scan_f64(cells, x, y, stream))
  call check(lks_axpy_f64(cells, 0.3d0, x, y, stream))
  ! z = x times the transpose of y.
  call check(lks_gemm_f64(0, 1, side, side, side, 1d0, x, side, y, side, 0d0, z, side, stream))
  call check(lks_stencil_2d_f64(side, side, z, side, weights, y, side, stream))
  call check(lks_sum_f64(cells, y, total, stream))

  call check(lks_memcpy(c_loc(host), y, bytes))
  print '(a, z8.8)', 'digest ', digest(transfer([host, total], [0_c_int8_t]))

  call check(lks_stream_destroy(stream))
  call check(lks_free(x))
  call check(lks_free(y))
  call check(lks_free(z))

contains

  ! The 32-bit FNV-1a hash. Fortran has no unsigned integers, so it is computed in 64 bits.
  integer(c_int64_t) function digest(data)
    integer(c_int8_t), intent(in) :: data(:)
    integer :: j
    digest = 2166136261_c_int64_t
    do j = 1, size(data)
      digest = mod(ieor(digest, modulo(int(data(j), c_int64_t), 256_c_int64_t)) * 16777619, 2_c_int64_t**32)
    end do
  end function
end program
